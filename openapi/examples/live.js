// What a web front end needs besides drawing cards: safe retries, and a stream that comes back.
// It has no dependencies, so copy it. docs/front-end.md explains it.

/** The server said no. `problem.code` is stable, and `message` is a sentence. */
export class Refused extends Error {
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

/** Jitter keeps every phone from coming back at once after an outage. */
function pause(seconds) {
  return new Promise((resume) => setTimeout(resume, seconds * (1000 + 500 * Math.random())));
}

/** POSTs until there is an answer. Every attempt has the same key, so it acts at most once. */
export async function post(url, { body = {}, token, apiKey, signal } = {}) {
  const headers = { "Content-Type": "application/json", "Idempotency-Key": crypto.randomUUID() };
  if (token) headers.Authorization = `Bearer ${token}`;
  if (apiKey) headers["X-API-Key"] = apiKey;
  const request = { method: "POST", headers, body: JSON.stringify(body) };
  for (let attempt = 0; ; attempt++) {
    signal?.throwIfAborted();
    let seconds = Math.min(0.25 * 2 ** attempt, 5);
    try {
      const answer = await fetch(url, { ...request, signal: AbortSignal.timeout(10_000) });
      if (answer.ok) return await answer.json();
      if (answer.status < 500 && answer.status !== 429) throw new Refused(await answer.json());
      seconds = Number(answer.headers.get("Retry-After")) || seconds;
    } catch (error) {
      if (error instanceof Refused) throw error;
    }
    await pause(seconds);
  }
}

/**
 * Calls `onMessage({ events, view })` once for each version after `after`, in order; `view` is
 * there when you have caught up. Without `after` it starts from the current view. `onEnd(problem)`
 * means that the match is gone or the token has been replaced. Returns a function that stops it.
 */
export function follow(matchUrl, { token, after, onMessage, onEnd }) {
  let connection;

  async function connect({ delay = 0 } = {}) {
    connection?.abort();
    const { signal } = (connection = new AbortController());
    const query = new URLSearchParams();
    try {
      await pause(delay);
      query.set("ticket", (await post(`${matchUrl}/tickets`, { token, signal })).ticket);
    } catch (error) {
      if (signal.aborted) return;
      stop();
      return onEnd?.(error.problem);
    }
    if (signal.aborted) return;
    if (after !== undefined) query.set("after", after);
    const source = new EventSource(`${matchUrl}/stream?${query}`);
    signal.onabort = () => source.close();
    source.onmessage = (message) => {
      after = Number(message.lastEventId);
      onMessage(JSON.parse(message.data));
    };
    // Left alone, the browser would come back with a ticket that has expired, and then give up.
    source.onerror = () => connect({ delay: 1 });
  }

  // After a sleep the connection can be dead without anyone having been told.
  const wake = () => document.hidden || connect();

  function stop() {
    connection.abort();
    document.removeEventListener("visibilitychange", wake);
    window.removeEventListener("online", wake);
  }

  document.addEventListener("visibilitychange", wake);
  window.addEventListener("online", wake);
  connect();
  return stop;
}

// An entrant for the arena: deathdeck arena "exec:node docs/examples/entrant.mjs" easy
// It plays the highest card that fits. Otherwise it draws, takes, knocks or passes.

import { createInterface } from "node:readline";

const height = ({ card }) => (card ? "A23456789TJQKX".indexOf(card[0]) : -1);

for await (const line of createInterface({ input: process.stdin })) {
  const { view } = JSON.parse(line); // It also has `events`.
  const move = view.you.legal_moves.reduce((best, next) => (height(next) > height(best) ? next : best));
  console.log(JSON.stringify({ move }));
}

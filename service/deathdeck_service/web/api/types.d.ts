// What the table reads of the API. Each interface is part of the schema of that name in
// /openapi.json, which describes the fields.

export interface Move {
  type: "play" | "draw" | "take" | "knock" | "pass" | "lay_down" | "discard";
  card?: string;
  pile?: number;
  suit?: string;
  reverse?: boolean;
}

export interface Pile {
  cards: string[];
  suit: string | null;
  penalty: number;
  dead: boolean;
}

export interface PilesTable {
  kind: "piles";
  turn: number;
  direction: number;
  piles: Pile[];
  open: number[];
  cover: number | null;
  knocks: ("none" | "knocked" | "missed")[];
}

export interface PlayedCard {
  seat: number;
  card: string;
}

export interface TricksTable {
  kind: "tricks";
  turn: number;
  discards: PlayedCard[];
  trick: PlayedCard[];
}

export interface Seat {
  seat: number;
  kind: "player" | "bot" | "open";
  name: string | null;
  level: string | null;
  hand_count: number;
  total: number;
  trick_points?: number;
}

export interface You {
  seat: number;
  hand: string[];
  legal_moves: Move[];
}

export interface View {
  id: string;
  game: string;
  status: "waiting" | "playing" | "between_deals" | "finished" | "abandoned";
  version: number;
  options: Options;
  practice: boolean;
  hints: boolean;
  deal: number;
  deal_version: number;
  dealer: number | null;
  seats: Seat[];
  table: PilesTable | TricksTable | null;
  stock_count: number;
  you: You | null;
  winners: number[];
  seconds_left: number | null;
  rematch_id: string | null;
  events: Event[];
  events_through: number;
}

export interface Options {
  target_score: number;
}

export interface Event {
  type: string;
  seat: number | null;
  text: string;
  card?: string;
  cards?: string[];
  count?: number;
  pile?: number;
  suit?: string;
  direction?: number;
  penalty?: number;
  points?: number;
  combination?: string | null;
}

export interface StreamMessage {
  events: Event[];
  view?: View;
}

export interface ScoreItem {
  cards: string[];
  points: number;
  bonus?: number;
  combination?: string | null;
}

export interface SeatScore {
  items: ScoreItem[];
}

export interface Result {
  reason: string;
  seat: number | null;
  points: number[];
  changes: number[];
  breakdown: SeatScore[];
}

export interface Scores {
  totals: number[];
  deals: Result[];
}

export interface MoveVerdict {
  rule: string | null;
  detail: string | null;
}

export interface Hint {
  version: number;
  move: Move | null;
}

export interface GameOption {
  name: string;
  default: number | null;
  minimum: number | null;
  maximum: number | null;
  choices: string[];
  default_choice: string | null;
}

export interface Rule {
  id: string;
  title: string;
  text: string;
  ruling: string | null;
}

export interface Game {
  id: string;
  name: string;
  table_kind: string;
  min_seats: number;
  max_seats: number;
  lowest_wins: boolean;
  options: GameOption[];
  bot_levels: string[];
  rules: Rule[];
}

export interface SeatToken {
  seat: number;
  token: string;
}

export interface CreatedMatch {
  match: View;
  seat_tokens: SeatToken[];
  host_token: string;
  watch_token: string;
  join_code: string | null;
}

export interface SeatGrant {
  match: View;
  seat: number;
  seat_token: string;
}

export interface Problem {
  status: number;
  code: string;
  detail: string;
  rule?: string;
  errors?: { pointer: string; detail: string }[];
}

// What the server sends, as far as the pages read it.

/**
 * @typedef {object} League
 * @property {string} id
 * @property {string} uid
 * @property {"waiting" | "running" | "held" | "paused" | "finished"} state
 * @property {string} [hold]
 * @property {number} played
 * @property {number} seats
 * @property {number} [room] Its number in the classic API.
 * @property {number} rounds
 * @property {number} numbers
 * @property {number} factor
 * @property {"winner" | "classic"} scoring
 * @property {number} wildcard
 * @property {number} deadline_ms
 * @property {number} pace_ms
 * @property {number | null} [start_when_players]
 * @property {"open" | "code" | "roster"} entry
 */

/**
 * A row of the rankings.
 * @typedef {object} Standing
 * @property {number} seat
 * @property {string} name
 * @property {number} rank
 * @property {number} score
 * @property {number} wins
 * @property {boolean} [tied] Statistically tied with the next row.
 * @property {boolean} [builtin]
 * @property {"online" | "offline" | "benched" | "removed"} [status]
 */

/** @typedef {Standing & { played: number, missed: number, late: number, refused: number }} LiveStanding */

/**
 * @typedef {object} Result
 * @property {number} round
 * @property {number} g
 * @property {number[]} winners
 * @property {(number[] | null)[]} numbers By seat.
 * @property {number[]} points By seat.
 * @property {number} [wildcard]
 */

/**
 * A closed round, as small as the charts can have it.
 * @typedef {object} ChartRound
 * @property {number} round
 * @property {number} g
 * @property {{ points: number, won: boolean, seats: number[] }[]} awards
 * @property {number[]} [numbers] Of the one seat that was asked for, if it played.
 */

/**
 * @typedef {object} OpenRound
 * @property {number} round
 * @property {number | null} closesAt On the clock of `performance.now()`. A held round may have no end.
 * @property {number[]} awaited Seats.
 * @property {number[]} answered Seats.
 */

/** @typedef {{ version: string, http_url: string, tcp_url: string }} ServerInfo */

export {};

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
 * @property {{ id: string, heat: number, heats: number }} [contest] Where it is a group of a contest.
 * @property {number} rounds
 * @property {number} numbers
 * @property {number} factor
 * @property {"winner" | "classic"} scoring
 * @property {number} wildcard
 * @property {number} deadline_ms
 * @property {number} pace_ms
 * @property {number} patience_ms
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
 * @property {number} joinedAfter How many rounds had closed when it came.
 * @property {boolean} [tied] Statistically tied with the next row.
 * @property {boolean} [builtin]
 * @property {"online" | "offline" | "benched" | "removed"} [status]
 */

/** @typedef {Standing & { wins: number, played: number, missed: number, late: number, refused: number }} LiveStanding */

/**
 * @typedef {object} Result
 * @property {number} round
 * @property {number} g
 * @property {number[]} winners
 * @property {number[]} losers
 * @property {(number[] | null)[]} numbers By seat.
 * @property {number[]} points By seat.
 * @property {number} [wildcard]
 */

/**
 * A closed round, as small as the charts can have it.
 * @typedef {object} ChartPoint
 * @property {number} round
 * @property {number} g
 * @property {{ points: number, won: boolean, lost?: boolean, seats: number[] }[]} awards
 * @property {number[]} [numbers] Of the one seat that was asked for, if it played.
 */

/**
 * @typedef {object} OpenRound
 * @property {number} round
 * @property {number | null} closesAt On the clock of `performance.now()`. A held round may have no end.
 * @property {number[]} awaited Seats.
 * @property {number[]} answered Seats.
 */

/**
 * @typedef {object} Contest
 * @property {string} id
 * @property {string} uid
 * @property {"waiting" | "running" | "paused" | "finished"} state
 * @property {"connected" | "hosted"} play
 * @property {number} heats
 * @property {number} played Closed heats.
 * @property {number | null} heat The open one.
 * @property {number | null} group_size
 * @property {League} league Only its settings.
 * @property {string | null} [closes_at]
 * @property {number} seats
 * @property {boolean} held Too few are connected to deal a heat.
 * @property {number} at_door
 * @property {number | null} estimate_s The time still needed.
 */

/** @typedef {Omit<Standing, "joinedAfter"> & { interval?: [number, number] | null, leagues?: number }} ContestStanding */

/** @typedef {{ number: number, league: League, rankings: Standing[], you: number | null }} Group A league of a heat. */

/** @typedef {{ outcome: string, first_round: number, last_round: number, from?: string | null, to?: string | null }} RoundRange */

/** @typedef {{ heat: number, league: string | null, score: number | null, excuse: string | null, ranges: RoundRange[] }} HeatReceipt */

/** @typedef {{ ranked: number, seat: number, name: string, rank: number | null, score: number | null }} Place Hers. */
/** @typedef {Pick<League, "id" | "state" | "played"> & Place} HomeLeague */
/** @typedef {Pick<Contest, "id" | "state" | "play" | "played" | "heats"> & Place & Pick<ContestStanding, "status" | "leagues">} HomeContest */

/** @typedef {{ version: string, http_url: string, tcp_url: string }} ServerInfo */

export {};

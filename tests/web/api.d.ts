// What the pages import as "#api": the server's types, and what each of its routes takes and answers.
// `node tests/web/generate-types.js` writes the generated part.
import type { paths } from "./generated/openapi.js";

export type * from "./generated/openapi.js";

type Method = "get" | "put" | "post" | "patch" | "delete";

type RouteOf<Path extends keyof paths, Verb extends Method> = Verb extends unknown
  ? paths[Path][Verb] extends { responses: unknown }
    ? { route: `${Uppercase<Verb>} ${Path}`; operation: paths[Path][Verb] }
    : never
  : never;

type AnyRoute = { [Path in keyof paths]: RouteOf<Path, Method> }[keyof paths];
type Operations = { [Each in AnyRoute as Each["route"]]: Each["operation"] };

type Json<Value> = { content: { "application/json": Value } };
type Optional<Fields> = { [Key in keyof Fields]?: Fields[Key] extends unknown[] ? Fields[Key] : Partial<Fields[Key]> };
type OrNothing<Values> = [NonNullable<Values>] extends [never] ? unknown : NonNullable<Values>;

/** A method and a path as /openapi.json has them, such as "GET /v1/leagues/{id}". */
export type Route = keyof Operations;

/** The values for a route's path and its query. */
export type Params<R extends Route> = Operations[R] extends { parameters: { path?: infer Path; query?: infer Query } }
  ? OrNothing<Path> & OrNothing<Query>
  : never;

/** The server has defaults for many fields that it always sends, so a request may leave any field out. */
export type Body<R extends Route> = Operations[R] extends { requestBody?: Json<infer Value> }
  ? Optional<NonNullable<Value>>
  : Blob;

export type Answer<R extends Route> = Operations[R] extends {
  responses: { 200: Json<infer Value> } | { 201: Json<infer Value> };
}
  ? Value
  : never;

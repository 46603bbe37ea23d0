// Writes the types of the built server's /openapi.json into generated/, for the type check of the pages.
import { mkdir, writeFile } from "node:fs/promises";
import openapiTS, { astToString } from "openapi-typescript";
import { Server } from "./support/server.js";

const server = await Server.start();
const api = await server.call("GET", "/openapi.json").finally(() => server.stop());

// One handler may serve leagues and contests, and the generator refuses two routes with one id.
for (const path of Object.values(api.paths)) {
  for (const operation of Object.values(path)) delete operation.operationId;
}

const types = await openapiTS(api, { rootTypes: true, rootTypesNoSchemaPrefix: true, emptyObjectsUnknown: true });
const folder = new URL("generated/", import.meta.url);
await mkdir(folder, { recursive: true });
await writeFile(new URL("openapi.d.ts", folder), astToString(types));

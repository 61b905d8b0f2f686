// npm install && node diagnose.mjs localhost:50051 PHOTO
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const [server, photo] = process.argv.slice(2);
const protos = loadSync("leafscope/v1/gateway.proto", {
  includeDirs: [fileURLToPath(new URL("../../protos", import.meta.url))],
  keepCase: true,
  enums: String,
});
const { GatewayService } = grpc.loadPackageDefinition(protos).leafscope.v1;
const gateway = new GatewayService(server, grpc.credentials.createInsecure());

const request = { image: { content: readFileSync(photo) }, image_id: photo };
gateway.Diagnose(request, { deadline: Date.now() + 30_000 }, (error, diagnosis) => {
  if (error) throw error;
  console.log(JSON.stringify(diagnosis, null, 2));
});

// Drives the adapter with Microsoft's client, and prints every message that came from it.
// Usage: node drive.cjs OLDBYTES SEEN.TXT
const assert = require("node:assert/strict");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const [oldbytes, program] = process.argv.slice(2);
const threadId = 1;
const heard = [];

class Client extends DebugClient {
  dispatch(body) {
    heard.push(JSON.parse(body));
    super.dispatch(body);
  }
}
const client = new Client(oldbytes, "dap", "oldbytes", undefined, true);
client.defaultTimeout = 30_000;

async function top() {
  return (await client.stackTraceRequest({ threadId })).body.stackFrames[0];
}

async function move(request, reason, line, more = {}) {
  await Promise.all([client.assertStoppedLocation(reason, { line }), client[request]({ threadId, ...more })]);
}

async function coins() {
  const { scopes } = (await client.scopesRequest({ frameId: (await top()).id })).body;
  const { variablesReference } = scopes.find((scope) => scope.name === "Saved game");
  const { variables } = (await client.variablesRequest({ variablesReference })).body;
  return { ...variables.find((variable) => variable.name === "intA[0]"), variablesReference };
}

async function main() {
  await client.start();
  await Promise.all([
    client.configurationSequence(),
    client.launch({ program, scene: 1, stopOnEntry: true }),
    client.assertStoppedLocation("entry", {}),
  ]);

  const { source } = await top();
  const { content } = (await client.sourceRequest({ source, sourceReference: source.sourceReference })).body;
  const lineOf = (text) => content.split("\n").findIndex((line) => line.includes(text)) + 1;
  const [start, copy, pay] = ["intA[0] = 3", "strcpy", "intA[0] -= 2"].map(lineOf);

  await client.setBreakpointsRequest({ source, breakpoints: [{ line: start }] });
  await move("continueRequest", "breakpoint", start);
  await move("nextRequest", "step", copy);
  const variable = await coins();
  assert.equal(variable.value, "3");

  await client.setVariableRequest({ ...variable, value: "50" });
  const { dataId } = (await client.dataBreakpointInfoRequest(variable)).body;
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId, accessType: "write" }] });
  await move("continueRequest", "pause", lineOf("select"));
  await move("continueRequest", "data breakpoint", pay + 1);
  assert.equal((await coins()).value, "48");

  await move("stepBackRequest", "step", pay, { granularity: "instruction" });
  assert.equal((await coins()).value, "50");

  const memoryReference = (await top()).instructionPointerReference;
  const around = { memoryReference, instructionOffset: -2, instructionCount: 5 };
  const { instructions } = (await client.disassembleRequest(around)).body;
  assert.equal(instructions.length, 5);
  assert.equal(instructions[2].address, memoryReference);
  assert.equal(instructions[2].instruction, "intA[0] -= 2");
  assert.match(instructions[2].instructionBytes, /^24 00 5b /);

  const breakpoints = [{ instructionReference: instructions[4].address }];
  await client.setDataBreakpointsRequest({ breakpoints: [] });
  await client.customRequest("setInstructionBreakpoints", { breakpoints });
  await move("continueRequest", "instruction breakpoint", instructions[4].line);
  await move("reverseContinueRequest", "breakpoint", start);
}

main()
  .catch((error) => {
    console.error(error);
    process.exitCode = 1;
  })
  .then(() => client.stop())
  .then(() => console.log(JSON.stringify(heard)));

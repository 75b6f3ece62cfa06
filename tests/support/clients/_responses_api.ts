import { eventStream, newId, sinceModelSpoke, textOf } from "./_scripted_model.ts";

/** OpenAI's Responses protocol. A turn whose `input` is a string makes a freeform call. */
export const RESPONSES_API = {
  serves: (path) => path.endsWith("/responses"),
  read: (body) => ({
    tools: [body, ...body.input].flatMap(({ tools }) => tools ?? []).map((t) => t.name ?? t.type),
    text: textOf(sinceModelSpoke(body.input, fromModel)),
  }),
  answer(_body, text, calls) {
    const content = [{ type: "output_text", text, annotations: [] }];
    const output = [
      ...text === undefined ? [] : [{ type: "message", role: "assistant", content }],
      ...calls.map(callItem),
    ].map((item) => ({ id: newId("item"), status: "completed", ...item }));
    const response = { id: newId("resp"), object: "response", created_at: 0, model: "mock" };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    return eventStream([
      { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
      ...output.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item },
        { type: "response.output_item.done", output_index, item },
      ]),
      { type: "response.completed", response: { ...response, status: "completed", output, usage } },
    ]);
  },
};

function fromModel({ role, type }) {
  return role === "assistant" || type?.endsWith("_call");
}

function callItem({ tool, input = {} }) {
  const [name, namespace] = tool.split(".").reverse();
  const call = { call_id: newId("call"), name, namespace };
  return typeof input === "string"
    ? { type: "custom_tool_call", ...call, input }
    : { type: "function_call", ...call, arguments: JSON.stringify(input) };
}

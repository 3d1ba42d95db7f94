// Small traces whose figures can be worked out on paper.
import { chromeTrace, kernel, launch, scratch, span } from "./support";

/** In 1000 µs, `forward` launches 300 of gemm, and `backward` 200 of nccl, half of it beside the gemm. */
export function training(): string {
  return chromeTrace([
    span("step", 0, 1000, { cat: "user_annotation" }),
    span("forward", 0, 200, { cat: "cpu_op" }),
    launch(50, 1),
    span("backward", 200, 600, { cat: "cpu_op" }),
    launch(250, 2),
    kernel("gemm", 100, 300, 1),
    kernel("ncclAllReduce", 300, 200, 2, 8),
  ]);
}

/** One worker, in ms: 100 scheduling, 600 in gemm and 300 asleep. */
export function starpu(): string {
  const define = (event: string, id: number, fields: string): string[] => [
    `%EventDef Paje${event} ${id}`,
    ...fields.split(" ").map((field) => `% ${field} ${field === "Time" ? "date" : "string"}`),
    "%EndEventDef",
  ];
  const lines = [
    ...define("DefineContainerType", 1, "Alias Type Name"),
    ...define("DefineStateType", 2, "Alias Type Name"),
    ...define("CreateContainer", 3, "Time Alias Type Container Name"),
    ...define("SetState", 4, "Time Container Type Value"),
    ...["1 P 0 Program", '1 Mn P "Memory Node"', "1 T Mn Thread", "1 W T Worker"],
    ...['2 S T "Thread State"', '2 WS W "Worker State"'],
    ...["3 0 p P 0 program", "3 0 mn0 Mn p MEMNODE0", "3 0 t0 T mn0 T0", "3 0 w0 W t0 CPU0"],
    ...["4 0 w0 WS Scheduling", "4 100 w0 WS gemm", "4 700 w0 WS Sleeping", "4 1000 w0 WS Sleeping"],
  ];
  return scratch("paje.trace", `${lines.join("\n")}\n`);
}

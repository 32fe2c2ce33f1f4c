// A long job can answer at once with a task: a handle that the client polls with `tasks/get`, even after
// it has lost its connection. Only a client that declares the tasks extension may be sent one.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, declaresTasksExtension, type TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { z } from 'zod';
import { READ_ONLY, textResult } from '../results.ts';

const STAGES = ['Boiling the water', 'Warming the pot', 'Steeping', 'Pouring'];
const TTL_MS = 5 * 60_000;
const MAX_TASKS = 1000;

export const taskStore = new InMemoryTaskStore();
let tasksKept = 0;

async function brew(
  seconds: number,
  signal: AbortSignal,
  report?: (stage: string) => Promise<void>,
): Promise<CallToolResult> {
  for (const stage of STAGES) {
    await report?.(stage);
    // With `ref: false`, a task that nobody waits for does not keep the process alive.
    await sleep((seconds * 1000) / STAGES.length, undefined, { signal, ref: false });
  }
  return textResult('Your tea is ready.');
}

export function addTask(server: McpServer, tasks: TasksExtension): void {
  server.registerTool(
    'brew_tea',
    {
      description: 'Takes a while. It runs as a task if the client supports the tasks extension, else as a plain call.',
      inputSchema: z.object({ seconds: z.number().min(0).max(50).default(6).describe('How long it takes.') }),
      annotations: READ_ONLY,
    },
    async ({ seconds }, context) => {
      if (!declaresTasksExtension(context)) return brew(seconds, context.mcpReq.signal);

      if (tasksKept >= MAX_TASKS) return { ...textResult('Too many tasks. Try again in five minutes.'), isError: true };
      tasksKept++;
      setTimeout(() => tasksKept--, TTL_MS).unref();

      const created = await tasks.create(context, { ttlMs: TTL_MS, pollIntervalMs: 500 });
      const task = taskStore.handle(created.taskId);
      // Not awaited: the work goes on after the reply. `tasks/cancel` aborts the task's signal.
      brew(seconds, task.signal, (stage) => task.status(stage))
        .then((result) => task.complete(result))
        .catch(async (error: Error) => {
          if (!task.signal.aborted) await task.fail({ code: -32603, message: error.message });
        });
      return created;
    },
  );
}

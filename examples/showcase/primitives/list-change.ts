// A server's tools can come and go. It sends `notifications/tools/list_changed`, and the client lists them again.
import type { McpServer } from '@modelcontextprotocol/server';
import { changes, onChange, type Serving } from '../changes.ts';
import { HARMLESS_CHANGE, READ_ONLY, textResult } from '../results.ts';

let offered = false;

export function addListChange(server: McpServer, serving: Serving): void {
  server.registerTool(
    'toggle_bonus_tool',
    { description: 'Adds a tool named bonus to the list, or takes it away again.', annotations: HARMLESS_CHANGE },
    () => {
      offered = !offered;
      changes.publish({ kind: 'tools_list_changed' });
      return textResult(offered ? 'The bonus tool is in the list now.' : 'The bonus tool is gone.');
    },
  );

  const bonus = server.registerTool(
    'bonus',
    { description: 'Is here only until toggle_bonus_tool is called again.', annotations: READ_ONLY },
    () => textResult('You found the bonus tool.'),
  );
  bonus.enabled = offered;

  onChange(server, serving, ({ kind }) => {
    // `update` also sends the notification.
    if (kind === 'tools_list_changed') bonus.update({ enabled: offered });
  });
}

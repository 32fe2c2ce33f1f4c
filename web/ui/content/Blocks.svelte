<!-- A content block of MCP, or a list of them. -->
<script lang="ts">
  import { blockParts } from '../../../shared/content/parts.ts';
  import type { Json } from '../../../shared/json/json.ts';
  import Parts from './Parts.svelte';

  let { blocks }: { blocks: Json } = $props();
</script>

<Parts parts={blockParts(blocks)} name="content" />

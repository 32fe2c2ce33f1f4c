<!-- A server's or an item's icon. Only one that is inline is shown, since fetching another would tell its host. -->
<script lang="ts">
  import { asArray, asObject, asString, type Json } from '../../../shared/json/json.ts';

  let { icons }: { icons: Json | undefined } = $props();

  const src = $derived(
    asArray(icons)
      .map((icon) => asString(asObject(icon).src))
      .find((url) => url?.startsWith('data:image/')),
  );
</script>

{#if src}<img {src} alt="" width="24" height="24" />{/if}

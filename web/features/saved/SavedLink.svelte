<script lang="ts">
  import { href } from '../../state/route.svelte.ts';
</script>

<a class="button quiet small" href={href('saved')}>Saved</a>

<!-- As an image, an SVG runs no script and fetches nothing. A data: URL, unlike a blob:, never has the page's origin. -->
<script lang="ts">
  let { src, alt, onerror }: { src: string; alt: string; onerror: () => void } = $props();
</script>

<img {src} {alt} {onerror} decoding="async" />

<style>
  img {
    justify-self: start;
    max-width: 100%;
    max-height: var(--content-height, min(26rem, 60dvh));
    outline: 1px solid var(--line);
    background: repeating-conic-gradient(var(--hover) 0 25%, var(--surface) 0 50%) 0 0 / 16px 16px;
    object-fit: contain;
  }
</style>

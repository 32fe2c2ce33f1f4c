// Runs inside the measured page, the same for each product. Clicking and waiting from here keeps the driver's
// own polling, and its searches of a large DOM, out of the figures. Times are in milliseconds since the epoch.
(() => {
  const now = () => performance.timeOrigin + performance.now();
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const afterPaint = () => frame().then(() => new Promise((resolve) => setTimeout(resolve)));

  const longTasks = [];
  new PerformanceObserver((tasks) => longTasks.push(...tasks.getEntries())).observe({
    type: 'longtask',
    buffered: true,
  });

  /** An element that matches `selector`, or the one within it that shows exactly `text`. */
  function find({ selector, text }) {
    for (const scope of document.querySelectorAll(selector)) {
      if (text === undefined) return scope;
      const texts = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) if (texts.currentNode.data.trim() === text) return texts.currentNode.parentElement;
    }
  }

  async function waitFor(target) {
    let element;
    while (!(element = find(target))) await frame();
    return element;
  }

  /** The time of the first frame after every one of `markers` has entered the DOM. */
  function shown(markers) {
    return new Promise((resolve) => {
      const observer = new MutationObserver((records) => {
        for (const { type, target, addedNodes } of records) {
          for (const { textContent } of type === 'characterData' ? [target] : addedNodes) {
            markers = markers.filter((marker) => !textContent?.includes(marker));
          }
        }
        if (markers.length > 0) return;
        observer.disconnect();
        resolve(afterPaint().then(now));
      });
      observer.observe(document, { childList: true, characterData: true, subtree: true });
    });
  }

  let clicks = 0;
  const click = (element) => {
    clicks++;
    element.click();
  };

  globalThis.probe = {
    clicks: () => clicks,
    /** Of those that began after this time since the page's start. */
    longestTask: (after = 0) =>
      Math.max(0, ...longTasks.filter((task) => task.startTime >= after).map((task) => task.duration)),
    click: (target) => waitFor(target).then(click),
    see: (target) => waitFor(target).then(afterPaint).then(now),
    async call({ button, markers }) {
      const element = await waitFor(button);
      while (element.closest(':disabled')) await frame();
      const done = shown(markers);
      const clickedAt = now();
      click(element);
      return { clickedAt, shownAt: await done };
    },
  };
})();

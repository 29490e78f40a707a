// Paper has no buttons, so whatever the view has left for later is built before it is printed.

addEventListener("beforeprint", () => {
  const wasOpen = new Set([...branches.values()].filter((branch) => branch.open));
  if (!byId("course").hidden) for (const group of branches.keys()) openBranch(group);
  const unfinished = () => allOf("main > :not([hidden]) .more");
  while (unfinished().length) for (const more of unfinished()) more.dispatchEvent(new Event("complete"));
  const restore = () => {
    for (const branch of branches.values()) branch.open = wasOpen.has(branch);
  };
  addEventListener("afterprint", restore, { once: true });
});

// A large course is audited only when its Audit view is open.

async function buildAuditOnDemand() {
  const asked = editing;
  if (asked.isAudited) return buildAudit();
  fill(byId("audit"), h("p.note", { role: "status" }, "Auditing…"));
  try {
    const found = await fetched("audit", { version: asked.version });
    if (!found || asked !== editing) return; // A newer course is on its way, and will build the view again.
    Object.assign(course, found);
    asked.isAudited = true;
    buildAudit();
  } catch (error) {
    fill(byId("audit"), h("p.warning", `The audit could not be made: ${reasonOf(error)}.`));
  }
}

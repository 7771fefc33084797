#let sections = json(bytes(sys.inputs.sections))

#set document(title: "noisebench report")
#set page(paper: "a4", margin: (x: 18mm, y: 18mm), numbering: "1")
#set text(size: 10pt)
#set table(
  inset: (x: 4pt, y: 3pt),
  stroke: (_, y) => (bottom: if y == 0 { 0.7pt } else { 0.3pt + luma(205) }),
)
#show table: set text(size: 8pt)
#show table.cell.where(y: 0): strong

#let colours = (
  reproduced: rgb("146c2e"), consistent: rgb("146c2e"), differs: rgb("b3261e"),
  erratum: rgb("9a4d00"), inconsistent: rgb("9a4d00"), underspecified: rgb("9a4d00"),
)
#let cell(value) = text(fill: colours.at(value, default: black), value)
// Ids, parameter lists and bit strings have no spaces, so they are given other places to break.
#let breakable(value) = value.replace(regex("[;_]|[a-z][0-9]*\.|[01]{8}"), found => found.text + "\u{200b}")
#let small(value) = if value != "" { linebreak(); text(size: 7pt, fill: luma(80), breakable(value)) }
#let recorded-cell(claim) = table.cell(fill: luma(244), emph({
  breakable(claim.reference)
  if claim.reference_verdict != claim.verdict { small(claim.reference_verdict) }
}))
#let caption(item) = block(sticky: true, below: 6pt)[#strong(item.label + ".") #item.caption]

#let exhibit(item) = if item.kind == "note" {
  par[#strong(item.label + if item.label.ends-with("?") { "" } else { "." }) #item.text]
} else if item.kind == "figure" {
  block(breakable: false, above: 14pt, caption(item) + image(bytes(item.svg), format: "svg", width: 100%))
} else {
  set table.cell(breakable: false)
  let long = item.rows.len() > 20 or item.rows.flatten().sum(default: "").len() > 1500
  block(breakable: long, above: 14pt, below: 12pt, caption(item) + table(
    columns: if item.widths == none { item.columns.len() } else { item.widths.map(width => width * 1fr) },
    align: item.numeric.map(numeric => if numeric { right } else { left }),
    table.header(..item.columns),
    ..item.rows.flatten().map(value => cell(if item.widths == none { value } else { breakable(value) })),
  ))
}

#text(size: 18pt, weight: "bold")[noisebench report]

#if sections.len() > 1 {
  context query(heading.where(level: 1)).map(one => link(one.location())[#one.body~(p.~#one.location().page())]).join[ · ]
}

#for (index, section) in sections.enumerate() {
  if index > 0 { pagebreak(weak: true) }
  heading(section.title)
  par(text(size: 11pt, section.lead))
  section.blocks.map(exhibit).join()
  if section.claims.len() > 0 {
    heading(level: 2)[Every claim]
    set table.cell(breakable: false)
    let recorded = section.claims.any(claim => claim.reference_verdict != "")
    let figures = if recorded { ([Published], [Reference run (recorded)], [This run]) } else { ([Published], [Ours]) }
    table(
      columns: (23%, ..figures.map(_ => 11%), 12.5%, 1fr),
      align: (left, ..figures.map(_ => right), left, left),
      table.header([Claim], ..figures, [Verdict], [Reason]),
      ..section.claims.map(claim => (
        [#claim.quantity#small(claim.id + ", " + claim.where)#small(claim.parameters)],
        [#breakable(claim.published)#small(claim.unit)],
        ..if recorded { (recorded-cell(claim),) },
        breakable(claim.ours),
        [#cell(claim.verdict)#small(claim.basis)],
        [#claim.reason#small(claim.evidence.map(one => one.first()).dedup().join(", ", default: ""))],
      )).flatten(),
    )
  }
}

- id: fuzzy-check
  name: fuzzy check
  description: Reports probable misspellings. Add --fix to args to mend the sure ones.
  entry: fuzzy check
  language: golang
  types: [text]
  require_serial: true

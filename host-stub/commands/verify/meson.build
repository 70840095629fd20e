host_sources += files(
  'check.c', 'compare.c', 'findings.c', 'report_json.c', 'report_text.c', 'verify.c')
host_commands += 'verify'

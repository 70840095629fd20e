host_sources += files(
  'conclusion.c', 'evidence.c', 'grid.c', 'learn.c', 'learned_file.c', 'observation.c', 'report.c',
  'rule.c', 'shapes.c', 'states.c', 'survey.c')
host_commands += 'learn'

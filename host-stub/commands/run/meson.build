host_sources += files('run.c')
# main.c has a run_command of its own.
host_commands += 'scenario'

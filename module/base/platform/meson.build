platform_sources = []
if host_machine.cpu_family() == 'wasm32'
  platform_sources += files('single_thread.c')
elif host_machine.system() == 'windows'
  platform_sources += files('windows.c')
else
  module_libraries += threads_dep
  platform_sources += files('posix.c')
  if host_machine.system() == 'linux'
    platform_sources += files('cgroup.c')
  endif
endif
module_sources += platform_sources

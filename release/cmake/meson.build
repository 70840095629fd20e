cmake_facts = {
  'version': meson.project_version(),
  'major': meson.project_version().split('.')[0],
  'module': module_file,
  'loader': import('fs').name(loader_shared.full_path()),
}
foreach folder : ['includedir', 'libdir', 'bindir']
  cmake_facts += {folder: get_option('prefix') / get_option(folder)}
endforeach
foreach name : ['wick-config', 'wick-config-version']
  configure_file(input: name + '.cmake.in', output: '@BASENAME@', configuration: cmake_facts,
    install_dir: get_option('libdir') / 'cmake' / 'wick')
endforeach

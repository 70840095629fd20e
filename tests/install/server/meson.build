project('server', 'c')

wick = dependency('wick')
server = executable('server', 'minimal.c', dependencies: wick)
test('light', server, args: wick.get_variable('module'))

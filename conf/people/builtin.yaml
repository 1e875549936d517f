kind: builtin
count: 10

kind: plain

extends: common/zig
os: Linux
glibc: "2.28"

package unixstat

import "syscall"

func changeTime(stat *syscall.Stat_t) (seconds, nanoseconds int64) { return stat.Ctimespec.Unix() }

//go:build !linux && !darwin

package store

import "io/fs"

// systemStat knows nothing here, which only makes git read the file once more.
func systemStat(fs.FileInfo) (data statData, device uint32) { return data, 0 }

//go:build !unix

package patch

import (
	"io/fs"

	"github.com/go-git/go-billy/v5"
)

// keepOwner has nothing to do where a new file takes its access rules from its folder.
func keepOwner(billy.Filesystem, string, fs.FileInfo, fs.FileInfo) {}

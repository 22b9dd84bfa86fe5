package fsfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-billy/v5"
	"github.com/pkg/xattr"

	"git-codex-patch/patch/unixstat"
)

// Access is what decides, together with its mode, who may use a file.
type Access struct {
	// UID and GID are the numbers of its owner and its group.
	UID int `json:"uid"`
	GID int `json:"gid"`
	// Attributes holds the extended attributes. On Linux the ACL is one of them.
	Attributes map[string][]byte `json:"attributes,omitempty"`
}

const (
	posixACL   = "system.posix_acl_access"
	defaultACL = "system.posix_acl_default" // what a folder passes on to the files made in it
)

// A file that loses one of these may be open to more people than before.
var aclAttributes = []string{posixACL, defaultACL, "system.nfs4_acl"}

// These vouch for the old content, and Linux itself drops or renews them when a file is written.
var contentAttributes = []string{"security.capability", "security.ima", "security.evm"}

// ReadAccess reads the access of the file or folder that info describes. It returns nil on a filesystem that has no owners.
func ReadAccess(fsys billy.Filesystem, name string, info fs.FileInfo) (*Access, error) {
	stat, ok := unixstat.Of(info)
	if !ok {
		return nil, nil
	}
	access := &Access{UID: stat.UID, GID: stat.GID}
	for _, attribute := range attributeNames(fsys, name, info) {
		if slices.Contains(contentAttributes, attribute) {
			continue
		}
		value, err := xattr.LGet(systemPath(fsys, name), attribute)
		if err != nil && slices.Contains(aclAttributes, attribute) {
			return nil, err
		}
		if err != nil {
			continue // only root may read some of them
		}
		if access.Attributes == nil {
			access.Attributes = map[string][]byte{}
		}
		access.Attributes[attribute] = value
	}
	return access, nil
}

// attributeNames lists the extended attributes of the file that info describes.
func attributeNames(fsys billy.Filesystem, name string, info fs.FileInfo) []string {
	names, _ := xattr.LList(systemPath(fsys, name)) // many filesystems have none at all
	if len(names) == 0 || !isAtSystemPath(fsys, name, info) {
		return nil
	}
	return names
}

// systemPath is for the calls that billy does not have.
func systemPath(fsys billy.Filesystem, name string) string {
	return filepath.Join(fsys.Root(), filepath.FromSlash(name))
}

// isAtSystemPath is false for a filesystem whose Root is not the real folder that it works in.
func isAtSystemPath(fsys billy.Filesystem, name string, info fs.FileInfo) bool {
	found, err := os.Lstat(systemPath(fsys, name))
	if err != nil {
		return false
	}
	wanted, known := unixstat.Of(info)
	actual, _ := unixstat.Of(found)
	return known && actual.SameFile(wanted)
}

// Folder is what it takes to make a folder again as it was.
type Folder struct {
	// Mode holds its permissions.
	Mode fs.FileMode
	// Access is nil on a filesystem that has no owners.
	Access *Access
}

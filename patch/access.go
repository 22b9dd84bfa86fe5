package patch

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-billy/v5"
	"github.com/pkg/xattr"

	"git-codex-patch/patch/unixstat"
)

// Access is what decides, together with its mode, who may use a file.
type Access struct {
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

// readAccess returns nil on a filesystem that has no owners.
func readAccess(fsys billy.Filesystem, name string, info fs.FileInfo) (*Access, error) {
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
		} else if err != nil {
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

// newFile is a file, link or folder that a write has just made.
type newFile struct {
	fs   billy.Filesystem
	name string
	info fs.FileInfo
}

// grant gives the file the mode and the access of the one that it stands in
// for. Where the system does not allow that, nobody gains by the difference.
func (f newFile) grant(mode fs.FileMode, access *Access) error {
	isRight := f.info.Mode()&keptModeBits == mode
	stat, hasOwner := unixstat.Of(f.info)
	if !hasOwner {
		access = nil
	}
	if access != nil && (stat.UID != access.UID || stat.GID != access.GID) {
		var err error
		if mode, access, err = underOwner(f.takeOwner(stat, access), mode, access); err != nil {
			return err
		}
		isRight = false // a new owner also clears the set-id bits
	}
	if mode&fs.ModeSymlink != 0 {
		return nil
	}
	if access != nil {
		changed, err := f.takeAttributes(access.Attributes)
		if err != nil {
			return err
		}
		isRight = isRight && !changed
	}
	if isRight {
		return nil
	}
	return chmod(f.fs, f.name, mode)
}

// takeOwner changes as much of the owner and the group as this user may, and returns what they then are.
func (f newFile) takeOwner(now unixstat.Stat, wanted *Access) *Access {
	const unchanged = -1
	if f.chown(wanted.UID, wanted.GID) == nil {
		return &Access{UID: wanted.UID, GID: wanted.GID}
	}
	// Only root may give a file away, but any member of a group may put it in that group.
	if f.chown(unchanged, wanted.GID) == nil {
		return &Access{UID: now.UID, GID: wanted.GID}
	}
	return &Access{UID: now.UID, GID: now.GID}
}

// underOwner returns the mode and the access that give nobody more than before, now that the file belongs to owner.
func underOwner(owner *Access, mode fs.FileMode, was *Access) (fs.FileMode, *Access, error) {
	if owner.UID != was.UID {
		mode &^= fs.ModeSetuid
	}
	if owner.GID != was.GID {
		mode &^= fs.ModeSetgid
	}
	is := &Access{UID: owner.UID, GID: owner.GID, Attributes: maps.Clone(was.Attributes)}
	var err error
	if acl := was.Attributes[posixACL]; acl != nil {
		is.Attributes[posixACL], err = aclForNewOwner(acl, was, is)
	} else if is.GID != was.GID {
		// The members of the old group become "others", and some of the others become
		// the group. So each of the two gets only what both had.
		shared := mode & (mode >> 3) & 0o007
		mode = mode&^0o077 | shared<<3 | shared
	}
	return mode, is, err
}

// takeAttributes reports whether it changed anything, since an ACL changes the mode with it.
func (f newFile) takeAttributes(attributes map[string][]byte) (changed bool, err error) {
	path := systemPath(f.fs, f.name)
	// A folder's default ACL is for new files. This one replaces a file that may have done without it.
	for _, inherited := range attributeNames(f.fs, f.name, f.info) {
		if attributes[inherited] != nil || inherited != posixACL && inherited != defaultACL {
			continue
		}
		if err := xattr.LRemove(path, inherited); err != nil {
			return false, err
		}
		changed = true
	}
	if len(attributes) == 0 || !isAtSystemPath(f.fs, f.name, f.info) {
		return changed, nil
	}
	for attribute, value := range attributes {
		if !slices.Contains(aclAttributes, attribute) {
			_ = xattr.LSet(path, attribute, value) // as with cp, one that is not allowed is left behind
		}
	}
	// The ACL comes last, since it may take away the right to set the others.
	for _, attribute := range aclAttributes {
		if attributes[attribute] == nil {
			continue
		}
		if err := xattr.LSet(path, attribute, attributes[attribute]); err != nil {
			return true, fmt.Errorf("its ACL cannot be kept: %s", cause(err).Error())
		}
	}
	return true, nil
}

func (f newFile) chown(uid, gid int) error {
	if changer, ok := f.fs.(billy.Change); ok {
		return changer.Lchown(f.name, uid, gid)
	}
	if !isAtSystemPath(f.fs, f.name, f.info) {
		return billy.ErrNotSupported
	}
	return os.Lchown(systemPath(f.fs, f.name), uid, gid)
}

// giveToOwnerOf hands what root has made in a user's folder over to that user,
// who could otherwise not change it. Root in a container often works on such a folder.
func giveToOwnerOf(fsys billy.Filesystem, dir, name string) {
	if os.Geteuid() != 0 {
		return
	}
	folder, err := fsys.Lstat(cmp.Or(dir, "."))
	if err != nil {
		return
	}
	owner, known := unixstat.Of(folder)
	if !known || owner.UID == 0 {
		return
	}
	if info, err := fsys.Lstat(name); err == nil {
		_ = newFile{fsys, name, info}.chown(owner.UID, owner.GID) // a network filesystem may not let even root
	}
}

// chmod does nothing on a filesystem that has no permissions to set.
func chmod(fsys billy.Filesystem, name string, mode fs.FileMode) error {
	if changer, ok := fsys.(billy.Chmod); ok {
		if err := changer.Chmod(name, mode); !errors.Is(err, billy.ErrNotSupported) {
			return err
		}
	}
	return nil
}

package fsfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/go-git/go-billy/v5"
	"github.com/pkg/xattr"

	"git-codex-patch/patch/internal/fault"
	"git-codex-patch/patch/unixstat"
)

// newFile is a file, link or folder that a write has just made.
type newFile struct {
	fs   billy.Filesystem
	name string
	info fs.FileInfo
}

// Grant gives a file that has just been made at name the mode and the access of the one
// that it stands in for. Where the system does not allow that, nobody gains by the difference.
func Grant(fsys billy.Filesystem, name string, info fs.FileInfo, mode fs.FileMode, access *Access) error {
	made := newFile{fsys, name, info}
	needsChmod := info.Mode()&KeptModeBits != mode
	stat, hasOwner := unixstat.Of(info)
	grantsAccess := hasOwner && access != nil

	if grantsAccess && (stat.UID != access.UID || stat.GID != access.GID) {
		owner := made.takeOwner(stat, access)
		var err error
		mode, access, err = underOwner(owner, mode, access)
		if err != nil {
			return err
		}
		needsChmod = true // a new owner also clears the set-id bits
	}
	if mode&fs.ModeSymlink != 0 {
		return nil // a link has an owner and nothing else
	}
	if grantsAccess {
		changed, err := made.takeAttributes(access.Attributes)
		if err != nil {
			return err
		}
		needsChmod = needsChmod || changed
	}
	if !needsChmod {
		return nil
	}
	return Chmod(fsys, name, mode)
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
		isACL := inherited == posixACL || inherited == defaultACL
		if !isACL || attributes[inherited] != nil {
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
			return true, fmt.Errorf("its ACL cannot be kept: %s", fault.WithoutName(err).Error())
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

// GiveToOwnerOf hands what root has made in a user's folder over to that user,
// who could otherwise not change it. Root in a container often works on such a folder.
func GiveToOwnerOf(fsys billy.Filesystem, dir, name string) {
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

// Chmod does nothing on a filesystem that has no permissions to set.
func Chmod(fsys billy.Filesystem, name string, mode fs.FileMode) error {
	changer, ok := fsys.(billy.Chmod)
	if !ok {
		return nil
	}
	err := changer.Chmod(name, mode)
	if errors.Is(err, billy.ErrNotSupported) {
		return nil
	}
	return err
}

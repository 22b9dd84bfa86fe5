package record

import "io/fs"

// Permissions are as chmod(2) takes them.
type Permissions uint32

// specialBits lists the permissions that Go keeps in other bits than the system does.
var specialBits = [...]struct {
	inChmod Permissions
	inGo    fs.FileMode
}{
	{0o1000, fs.ModeSticky},
	{0o2000, fs.ModeSetgid},
	{0o4000, fs.ModeSetuid},
}

// PermissionsOf converts from Go's form.
func PermissionsOf(mode fs.FileMode) Permissions {
	permissions := Permissions(mode.Perm())
	for _, bit := range specialBits {
		if mode&bit.inGo != 0 {
			permissions |= bit.inChmod
		}
	}
	return permissions
}

// Mode converts to Go's form.
func (p Permissions) Mode() fs.FileMode {
	mode := fs.FileMode(p).Perm()
	for _, bit := range specialBits {
		if p&bit.inChmod != 0 {
			mode |= bit.inGo
		}
	}
	return mode
}

package fsfile

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// aclEntry is one line of a POSIX ACL, as Linux stores it in an extended attribute after a header.
type aclEntry struct {
	Tag, Permissions uint16
	ID               uint32
}

const aclHeaderSize = 4

// The tags, in the order in which the entries must stand.
const (
	aclOwner      = 0x01
	aclNamedUser  = 0x02
	aclGroup      = 0x04
	aclNamedGroup = 0x08
	aclOthers     = 0x20
)

type acl []aclEntry

// aclForNewOwner rewrites the ACL of a file that has passed from one owner and group
// to another. The former ones keep their rights through entries that name
// them, and the new group gets only what its members were sure to have.
func aclForNewOwner(attribute []byte, was, is *Access) ([]byte, error) {
	header := attribute[:min(aclHeaderSize, len(attribute))]
	body := attribute[len(header):]
	entries := make(acl, len(body)/binary.Size(aclEntry{}))
	if _, err := binary.Decode(body, binary.LittleEndian, entries); err != nil {
		return nil, err
	}
	if is.UID != was.UID {
		owners := entries.commonRights(aclOwner)
		entries.named(aclNamedUser, was.UID).Permissions = owners
	}
	if is.GID != was.GID {
		groups := entries.commonRights(aclGroup)
		everyones := entries.commonRights(aclGroup, aclNamedGroup, aclOthers)
		entries.named(aclNamedGroup, was.GID).Permissions |= groups
		for i := range entries {
			if entries[i].Tag == aclGroup {
				entries[i].Permissions = everyones
			}
		}
	}
	slices.SortFunc(entries, func(a, b aclEntry) int { return cmp.Or(cmp.Compare(a.Tag, b.Tag), cmp.Compare(a.ID, b.ID)) })
	return binary.Append(slices.Clone(header), binary.LittleEndian, entries)
}

// commonRights returns what every entry with one of tags allows.
func (a acl) commonRights(tags ...uint16) uint16 {
	rights := uint16(0o7)
	for _, entry := range a {
		if slices.Contains(tags, entry.Tag) {
			rights &= entry.Permissions
		}
	}
	return rights
}

// named returns the entry for a user or a group, and adds one that allows nothing if there is none.
func (a *acl) named(tag uint16, id int) *aclEntry {
	at := slices.IndexFunc(*a, func(entry aclEntry) bool { return entry.Tag == tag && entry.ID == uint32(id) })
	if at < 0 {
		at = len(*a)
		*a = append(*a, aclEntry{Tag: tag, ID: uint32(id)})
	}
	return &(*a)[at]
}

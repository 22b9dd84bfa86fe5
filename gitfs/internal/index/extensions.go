package index

import (
	"encoding/binary"

	"git-codex-patch/gitfs/internal/git"
)

// An extension starts with four letters and the size of the rest.
const (
	signatureSize       = 4
	extensionHeaderSize = 8
)

// The extensions that a splice keeps true. An index with any other, such as the file monitor's, is written by git.
const (
	cacheTreeSignature      = "TREE"
	resolveUndoSignature    = "REUC" // the stages of resolved conflicts, which no update here has a bearing on
	untrackedCacheSignature = "UNTR"
	blocksSignature         = "IEOT" // where each block of entries starts, for git's threads
	endOfEntriesSignature   = "EOIE" // where the extensions start; it comes last
)

type extension struct {
	signature string
	content   []byte
}

// scanExtensions lists them. It declines one that changes what the entries mean.
func (t *table) scanExtensions(rest []byte) bool {
	for len(rest) > 0 {
		if len(rest) < extensionHeaderSize {
			return false
		}
		name := string(rest[:signatureSize])
		size := binary.BigEndian.Uint32(rest[signatureSize:])
		rest = rest[extensionHeaderSize:]
		// The format lets a reader ignore an extension only if its name starts with a capital.
		isOptional := name[0] >= 'A' && name[0] <= 'Z'
		if !isOptional || uint64(size) > uint64(len(rest)) {
			return false
		}
		switch name {
		case cacheTreeSignature, resolveUndoSignature, untrackedCacheSignature, blocksSignature, endOfEntriesSignature:
			t.extensions = append(t.extensions, extension{signature: name, content: rest[:size]})
		default:
			t.spliceable = false
		}
		rest = rest[size:]
	}
	return true
}

// extension returns the content of one, or nil.
func (t *table) extension(signature string) []byte {
	for _, found := range t.extensions {
		if found.signature == signature {
			return found.content
		}
	}
	return nil
}

// extensionsAfter returns the old extensions as they have to be once all the entries have been assembled.
// Those that are worked out anew are only caches, so one that cannot be read is dropped.
func (a *assembly) extensionsAfter(updates []git.Update) (all pieces) {
	headers := a.old.objects.NewHash()
	for _, old := range a.old.extensions {
		var content pieces
		switch old.signature {
		case cacheTreeSignature:
			content = invalidateFolders(old.content, git.PathsOf(updates), a.old.idSize())
		case untrackedCacheSignature:
			content = invalidateListings(old.content, a.old, a.addedOrRemoved)
		case blocksSignature:
			content = encodeBlocks(a.blocks, a.count)
		case endOfEntriesSignature:
			entriesEnd := binary.BigEndian.AppendUint32(nil, uint32(a.size))
			content = pieces{headers.Sum(entriesEnd)}
		default:
			content = pieces{old.content}
		}
		if content == nil {
			continue
		}
		header := binary.BigEndian.AppendUint32([]byte(old.signature), uint32(content.size()))
		headers.Write(header)
		all = append(append(all, header), content...)
	}
	return all
}

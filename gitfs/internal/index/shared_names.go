package index

// expandNames rewrites the body of a version 4 index as version 3 has it. In version 4
// an entry has no padding, and its name is told by how many bytes to drop from the end
// of the name before, followed by the bytes to add and a NUL.
func expandNames(body []byte, count int) (expanded []byte, ok bool) {
	expanded = make([]byte, 0, len(body)+len(body)/2)
	var padding [entryAlignment]byte
	var name []byte
	for range count {
		if len(body) < minEntrySize {
			return nil, false
		}
		nameStart, nameEnd := rawEntry(body).nameRange()
		if len(body) < nameStart+maxDropCountSize {
			return nil, false
		}
		dropped, rest := cutDropCount(body[nameStart:])
		kept := len(name) - dropped
		added := nameEnd - nameStart - kept
		endsAsAnnounced := added >= 0 && added < len(rest) && rest[added] == 0
		if kept < 0 || !endsAsAnnounced {
			return nil, false
		}
		name = append(name[:kept], rest[:added]...)

		expanded = append(expanded, body[:nameStart]...)
		expanded = append(expanded, name...)
		expanded = append(expanded, padding[:paddedSize(nameEnd)-nameEnd]...)
		body = rest[added+1:]
	}
	return append(expanded, body...), true // the extensions
}

// No name that is scanned is long enough for its count to need a third byte.
const maxDropCountSize = 2

// cutDropCount reads a number in git's variable-length form: seven bits to a
// byte, the high ones first, with one added to each byte that another follows.
func cutDropCount(data []byte) (count int, rest []byte) {
	const (
		moreFollows = 0x80
		bitsPerByte = 7
	)
	if data[0]&moreFollows == 0 {
		return int(data[0]), data[1:]
	}
	high := int(data[0]&^moreFollows) + 1
	return high<<bitsPerByte | int(data[1]), data[maxDropCountSize:]
}

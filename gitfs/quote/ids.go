package quote

import (
	"fmt"
	"strconv"
)

// IDs spells ascending ids as a selection takes them, such as "1..4", "7", "8".
func IDs(ids []int) []string {
	const shortestRange = 3
	var words []string
	for len(ids) > 0 {
		run := 1
		for run < len(ids) && ids[run] == ids[0]+run {
			run++
		}
		if run < shortestRange {
			words = append(words, strconv.Itoa(ids[0]))
			ids = ids[1:]
			continue
		}
		words = append(words, fmt.Sprint(ids[0], "..", ids[run-1]))
		ids = ids[run:]
	}
	return words
}

// Applications gives "application 3" or "applications 1..4, 7".
func Applications(ids []int) string {
	if len(ids) == 1 {
		return fmt.Sprint("application ", ids[0])
	}
	return "applications " + List(IDs(ids))
}

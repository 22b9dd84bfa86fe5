package gittest

import (
	"maps"
	"slices"
	"testing"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless got equals want.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is\n%#v, want\n%#v", what, got, want)
	}
}

// Same fails the test unless got equals want. It shows the first file that differs.
func Same(t testing.TB, what string, got, want Files) {
	t.Helper()
	all := maps.Clone(got)
	maps.Copy(all, want)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		gotContent, inGot := got[name]
		wantContent, inWant := want[name]
		if gotContent != wantContent || inGot != inWant {
			t.Fatalf("%s: %s is\n%.2000q (present: %v), want\n%.2000q (present: %v)",
				what, name, gotContent, inGot, wantContent, inWant)
		}
	}
}

//go:build !linux

package setup

// readOrdinary declines, since here the place of the system's configuration is known to git alone.
func readOrdinary(string) (Location, Settings, bool) { return Location{}, nil, false }

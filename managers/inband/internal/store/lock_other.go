//go:build !windows && (!unix || aix || solaris)

package store

import "os"

// lockFile excludes nobody here: these systems lack flock.
func lockFile(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
}

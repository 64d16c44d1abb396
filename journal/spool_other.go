//go:build !windows

package journal

import "os"

func createUnnamed() (*os.File, error) {
	file, err := os.CreateTemp("", "stacktail-spool-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

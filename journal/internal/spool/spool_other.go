//go:build !windows

package spool

import "os"

func createUnnamed() (*os.File, error) {
	file, err := os.CreateTemp("", "stacktail-spool-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

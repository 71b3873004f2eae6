// Package releasetest holds today's code to what releases left behind.
//
// Each folder in testdata is named after a release, and is never edited. Its binary wrote home and workspace,
// in which only the workspace's path was replaced, by {workspace}. known.json has what it printed meanwhile:
// secrets that open nothing but this home, and links. names.txt is the output of ./names in its source tree.
package releasetest

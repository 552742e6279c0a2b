module github.com/qmuntal/stateless

go 1.26.0

"""Grades and comments on their way back: to an LMS, a workbook, or each student."""

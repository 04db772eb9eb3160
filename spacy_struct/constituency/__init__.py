"""Constituency trees and phrase vectors, learned from raw text with DIORA."""

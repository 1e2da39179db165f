<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bandit-results">
    <comment>Bandit Desktop results</comment>
    <sub-class-of type="application/zip"/>
    <icon name="bandit-desktop"/>
    <glob pattern="*.bandit"/>
  </mime-type>
</mime-info>

<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-fogwright-map">
    <comment>Fogwright map</comment>
    <sub-class-of type="application/json"/>
    <icon name="fogwright"/>
    <glob pattern="*.fogmap"/>
  </mime-type>
</mime-info>

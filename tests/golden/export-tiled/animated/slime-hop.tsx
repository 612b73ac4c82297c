<?xml version="1.0" encoding="UTF-8"?>
<!-- spritebounds:d65e808cbe2141e9 -->
<tileset version="1.8" name="slime-hop" tilewidth="16" tileheight="16" spacing="0" margin="0" tilecount="6" columns="6">
 <image source="../../samples/slime-hop.png" width="96" height="16"/>
 <tile id="0">
  <objectgroup draworder="index">
   <object id="1" x="2" y="6" width="12" height="9"/>
  </objectgroup>
  <animation>
   <frame tileid="0" duration="100"/>
   <frame tileid="1" duration="100"/>
   <frame tileid="2" duration="100"/>
   <frame tileid="3" duration="100"/>
  </animation>
 </tile>
 <tile id="1">
  <objectgroup draworder="index">
   <object id="1" x="1" y="8" width="14" height="7"/>
  </objectgroup>
 </tile>
 <tile id="2">
  <objectgroup draworder="index">
   <object id="1" x="3" y="2" width="10" height="11"/>
  </objectgroup>
 </tile>
 <tile id="3">
  <objectgroup draworder="index">
   <object id="1" x="3" y="2" width="10" height="9"/>
  </objectgroup>
 </tile>
 <tile id="4">
  <objectgroup draworder="index">
   <object id="1" x="3" y="3" width="10" height="10"/>
  </objectgroup>
 </tile>
 <tile id="5">
  <objectgroup draworder="index">
   <object id="1" x="1" y="7" width="14" height="8"/>
  </objectgroup>
 </tile>
</tileset>
